// about: Boost's graph algorithms: layers of templates, pointer chasing, cache misses
// flags: -O2
// needs: libboost-dev
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>
#include <boost/graph/kruskal_min_spanning_tree.hpp>
#include <cstdio>
#include <cstdlib>
#include <random>

using Graph = boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS,
                                    boost::no_property, boost::property<boost::edge_weight_t, int>>;

static const unsigned towns = 8000;

static Graph make_roads(std::mt19937 &random)
{
    Graph roads(towns);
    for (unsigned i = 0; i < 5 * towns; i++) {
        const unsigned destination = random() % towns;
        boost::add_edge(i % towns, destination, int(1 + random() % 1000), roads);
    }
    return roads;
}

int main(int argc, char **argv)
{
    const int rounds = argc > 1 ? std::atoi(argv[1]) : 1;
    std::mt19937 random(1);
    std::size_t total = 0;
    for (int round = 0; round < rounds; round++) {
        const Graph roads = make_roads(random);
        std::vector<int> distances(towns);
        for (unsigned start = 0; start < 3; start++) {
            boost::dijkstra_shortest_paths(roads, start, boost::distance_map(distances.data()));
            total += distances.back();
        }
        std::vector<Graph::edge_descriptor> tree;
        boost::kruskal_minimum_spanning_tree(roads, std::back_inserter(tree));
        total += tree.size();
    }
    std::printf("%zu\n", total);
}
