// about: C++ templates, much time inside malloc and libstdc++, a few exceptions
// flags: -O2
// needs: nlohmann-json3-dev
#include <cstdio>
#include <cstdlib>
#include <nlohmann/json.hpp>

using nlohmann::json;

static json make_orders(int count)
{
    json orders = json::array();
    for (int i = 0; i < count; i++)
        orders.push_back({{"id", i},
                          {"customer", "customer number " + std::to_string(i * 7919 % 1000)},
                          {"price", i * 0.37},
                          {"items", {i, i + 1, {{"gift", i % 3 == 0}}}}});
    return orders;
}

int main(int argc, char **argv)
{
    const int rounds = argc > 1 ? std::atoi(argv[1]) : 1;
    std::size_t total = 0;
    for (int round = 0; round < rounds; round++) {
        const json orders = make_orders(2000);
        const std::string text = orders.dump(1);
        total += json::parse(text) == orders;
        total += json::from_cbor(json::to_cbor(orders)).size();
        try {
            total += json::parse(text.substr(0, 2000)).size();
        } catch (const json::parse_error &error) {
            total += error.byte;
        }
    }
    std::printf("%zu\n", total);
}
