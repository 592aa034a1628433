// about: a k-d tree, searched from two threads
// flags: -O2 -pthread
// needs: libnanoflann-dev
#include <cstdio>
#include <nanoflann.hpp>
#include <random>
#include <thread>

struct Cloud {
    std::vector<std::array<float, 3>> points;

    size_t kdtree_get_point_count() const
    {
        return points.size();
    }
    float kdtree_get_pt(size_t index, size_t axis) const
    {
        return points[index][axis];
    }
    template <class Box> bool kdtree_get_bbox(Box &) const
    {
        return false;
    }
};

using Tree =
    nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Cloud>, Cloud, 3>;

static unsigned long search_half(const Tree &tree, const Cloud &cloud, size_t first)
{
    unsigned long sum = 0;
    for (size_t i = first; i < cloud.points.size(); i += 2) {
        uint32_t found[8];
        float distances[8];
        tree.knnSearch(cloud.points[i].data(), 8, found, distances);
        sum += found[7];
    }
    return sum;
}

int main(int argc, char **argv)
{
    const int rounds = argc > 1 ? std::atoi(argv[1]) : 1;
    std::mt19937 random(1);
    unsigned long sums[2] = {0, 0};
    Cloud cloud;
    cloud.points.resize(40000);
    for (int round = 0; round < rounds; round++) {
        for (auto &point : cloud.points)
            for (float &coordinate : point)
                coordinate = float(random() % 100000);
        const Tree tree(3, cloud, {10});
        std::thread other([&] { sums[1] += search_half(tree, cloud, 1); });
        sums[0] += search_half(tree, cloud, 0);
        other.join();
    }
    std::printf("%lu\n", sums[0] + sums[1]);
}
