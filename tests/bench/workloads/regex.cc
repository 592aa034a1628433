// about: libstdc++'s regular expressions: mutual recursion, std::function, small allocations
// flags: -O2
// needs: g++
#include <cstdio>
#include <cstdlib>
#include <map>
#include <regex>
#include <string>

static std::string make_log(int lines)
{
    std::string log;
    for (int i = 0; i < lines; i++)
        log += "user" + std::to_string(i * 7919 % 300) + (i % 3 ? " GET" : " POST") +
               " /shop/item-" + std::to_string(i * 31 % 977) + ".html " + (i % 11 ? "200" : "404") +
               "\n";
    return log;
}

int main(int argc, char **argv)
{
    const int rounds = argc > 1 ? std::atoi(argv[1]) : 1;
    std::size_t total = 0;
    for (int round = 0; round < rounds; round++) {
        const std::string log = make_log(2000);
        const std::regex request(R"((\w+) (GET|POST) ((?:/[\w.-]+)+) ([0-9]{3}))");
        std::map<std::string, long> bytes_by_user;
        for (std::sregex_iterator match(log.begin(), log.end(), request), end; match != end;
             ++match)
            bytes_by_user[match->str(1)] += match->length(3);
        total += bytes_by_user.size();
        total += std::regex_replace(log, std::regex("item-([0-9]+)"), "$1").size();
    }
    std::printf("%zu\n", total);
}
