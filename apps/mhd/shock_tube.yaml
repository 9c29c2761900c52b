# Sod's shock tube. The tube lies along the first active axis: try grid.i_size=1 grid.k_size=512.
problem: shock_tube
grid: {i_size: 512}
time: {tend: 0.2, dt_output: 0.02}
io: {save_dir: data/shock_tube}
eos: {gm: 1.4}
shock_tube:
  rol: 1.0 # density and pressure on the left
  prl: 1.0
  ror: 0.125 # and on the right
  prr: 0.1
