# For tests/report/forge: 1 s in the program, and 50 ms of overhead. `work` has a cheap caller that
# calls it often and a costly one that calls it once. `even` and `odd` call each other.
#   id pid metric flags cpu_ns   wall_ns    total      overhead outside
run 1  100 0      0     1050000000 800000000 1050000000 50000000 20000000
module /gone/app    aa11 0
module /gone/libk.so bb22 0
#        module address name flags slowest_ns
function 0 0x1000 main              0 780000000 # 0
function 0 0x1100 cheap             0 1000000   # 1
function 0 0x1200 costly            0 440000000 # 2
function 0 0x1300 work              0 400000000 # 3
function 0 0x1400 even              0 150000000 # 4
function 0 0x1500 odd               0 120000000 # 5
function 0 0x1600 tiny.isra.0       3 900       # 6
function 1 0x2000 _ZN1k6kernelEPfi  0 60000000  # 7
function 0 0x1700 worker            0 200000000 # 8
#   caller callee address calls
arc - 0 0 1
arc 0 1 0 100
arc 0 2 0 1
arc 1 3 0 600
arc 1 3 0 400
arc 2 3 0 1
arc 0 4 0 1
arc 4 5 0 10
arc 5 4 0 9
arc 3 6 0 5000000
arc 8 7 0 2
arc - 8 0 1
arc 8 3 0 4
#      tid name threads overhead outside
thread 100 app    1 40000000 20000000
thread 101 helper 1 10000000 0
#       parent function thread flags calls self
context - 0 0 0 1       100000000 # 0 main
context 0 1 0 0 100     30000000  # 1 main cheap
context 1 3 0 0 1000    10000000  # 2 main cheap work
context 0 2 0 0 1       40000000  # 3 main costly
context 3 3 0 0 1       300000000 # 4 main costly work
context 4 6 0 1 4999000 110000000 # 5 main costly work tiny
context 0 4 0 0 1       25000000  # 6 main even
context 6 5 0 0 10      120000000 # 7 main even odd
context 7 4 0 0 9       45000000  # 8 main even odd even
context - 8 1 0 1       5000000   # 9 worker
context 9 7 1 0 2       115000000 # 10 worker kernel
context 9 3 1 0 4       80000000  # 11 worker work
#      parent thread name count total_ns min_ns max_ns unclosed
region - 0 solve 2 600000000 200000000 400000000
region 0 0 step  4 100000000 10000000  50000000
region - 1 solve 1 150000000 150000000 150000000 1
