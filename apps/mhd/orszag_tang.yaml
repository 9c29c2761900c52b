# The Orszag-Tang vortex: smooth fields on a periodic unit square steepen into interacting shocks.
# For three dimensions add grid.k_size=128 orszag_tang.z_amplitude=0.2.
problem: orszag_tang
grid: {i_size: 256, j_size: 256}
time: {tend: 0.5, dt_output: 0.05}
io: {save_dir: data/orszag_tang}
mhd:
  cfl_number: 1.0
  artificial_viscosity: {ep: 1.5, cs_fac: 0.8, ca_fac: 0.8, vv_fac: 0.8}
