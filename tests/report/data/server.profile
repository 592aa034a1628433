# For tests/report/forge: 10 s of a server, with a timer of 1 GHz. `lookup` stalls once on a lock,
# and the counted `tiny` once in a sleep. A pool of two threads is nearly always idle.
#   id pid metric flags cpu_ns  wall_ns     total      overhead outside timer_hz, 13 more, elapsed_ns
run 1  100 0      1024  2000000000 10000000000 2000000000 0 0 1000000000 0 0 0 0 0 0 0 0 0 0 0 0 0 0 10000000000
module /gone/server aa11 0
#        module address name flags slowest_ns
function 0 0x1000 main      0 10000000000 # 0
function 0 0x1100 next_event 0 3000000000 # 1
function 0 0x1200 handle    0 200000000   # 2
function 0 0x1300 lookup    0 188000000   # 3
function 0 0x1400 tiny      3 900         # 4
function 0 0x1500 rehash    0 60000000    # 5
function 0 0x1600 worker    0 10000000000 # 6
function 0 0x1700 take_job  0 9000000000  # 7
function 0 0x1800 load      0 400000000   # 8
arc - 0 0 1
arc 0 1 0 1000
arc 0 2 0 1000
arc 2 3 0 1000
arc 2 4 0 5000000
arc 2 5 0 1
arc - 6 0 2
arc 6 7 0 20
arc 0 8 0 1
#      tid name threads overhead outside outside_wait ready_ns flags
thread 100 server 1 0 0 5000000 100000000 1
thread 101 pool   1 0 0 0       1000000   1
thread 102 pool   1 0 0 0       0         0
#       parent function thread flags calls self wait
context - 0 0 0 1       100000000 0          # 0 main
context 0 1 0 0 1000    40000000  7500000000 # 1 main next_event
context 0 2 0 0 1000    700000000 12000000   # 2 main handle
context 2 3 0 0 1000    500000000 188000000  # 3 main handle lookup
context 2 4 0 5 5000000 300000000 5000000    # 4 main handle tiny
context 2 5 0 0 1       60000000  0          # 5 main handle rehash
context 0 8 0 0 1       100000000 290000000  # 6 main load
context - 6 1 0 1       100000000 0          # 7 worker
context 7 7 1 0 10      0         9900000000 # 8 worker take_job
context - 6 2 0 1       100000000 0          # 9 worker
context 9 7 2 0 10      0         9900000000 # 10 worker take_job
#    path call count wait_ns
wait 1  epoll_wait         900 7500000000
wait 3  pthread_mutex_lock 1   187000000
wait 6  read               12  290000000
wait 8  pthread_cond_wait  10  9900000000
wait 10 pthread_cond_wait  10  9900000000
#      function bucket count. Bucket 76 starts at 524,288 ticks, and each fourth at twice the last.
spread 0 132 1
spread 1 80  999
spread 1 125 1
spread 2 80  600
spread 2 80  380
spread 2 84  18
spread 2 103 1
spread 2 109 1
spread 3 76  999
spread 3 109 1
spread 4 24  1000
spread 5 103 1
spread 6 132 2
spread 7 100 18
spread 7 132 2
spread 8 113 1
#    path start_ns duration_ns wait_ns flags call
slow 0  0          10000000000 7995000000 1
slow 6  1000000    390000000   290000000  0 read
slow 1  500000000  3000000000  3000000000 0 epoll_wait
slow 2  4000000000 200000000   187000000
slow 3  4012000000 188000000   187000000  0 pthread_mutex_lock
slow 2  5000000000 62000000    0
slow 5  5001000000 60000000    0
slow 2  6000000000 6000000     5000000
slow 4  5999900000 5100000     5000000    2
slow 7  0          10000000000 9900000000 1
slow 8  1000000    9000000000  9000000000 0 pthread_cond_wait
region - 0 request 1000 1700000000 900000 201000000
region 0 0 reply   1000 100000000  90000  2000000
#          region start_ns duration_ns wait_ns flags call
region-run 0 4000500000 201000000 187000000
region-run 1 4199500000 2000000   0
