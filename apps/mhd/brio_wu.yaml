# The magnetised shock tube of Brio and Wu. Fields are in units of sqrt(4 pi).
problem: shock_tube
grid: {i_size: 1024}
time: {tend: 0.1, dt_output: 0.01}
io: {save_dir: data/brio_wu}
eos: {gm: 2.0}
shock_tube:
  bm: 0.75 # along the tube
  bpl: 1.0 # across it, on the left
  bpr: -1.0 # and on the right
