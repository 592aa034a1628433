// about: vectorised linear algebra under fast-math: long calls, vector arguments, aligned stacks
// flags: -O3 -march=native -ffast-math -I/usr/include/eigen3
// needs: libeigen3-dev
#include <Eigen/Dense>
#include <cstdio>
#include <cstdlib>

int main(int argc, char **argv)
{
    const int rounds = argc > 1 ? std::atoi(argv[1]) : 1;
    const int side = 200;
    double trace = 0;
    for (int round = 0; round < rounds; round++) {
        const Eigen::MatrixXd a = Eigen::MatrixXd::Random(side, side);
        const Eigen::MatrixXd gram = a * a.transpose() + Eigen::MatrixXd::Identity(side, side);
        trace += gram.partialPivLu().inverse().trace();
        trace += Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>(gram).eigenvalues().sum();
    }
    std::printf("%.4g\n", trace);
}
