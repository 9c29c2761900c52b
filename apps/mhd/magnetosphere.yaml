# The solar wind enters at low x and meets a dipole. Lengths are in planetary radii.
# The time step collapses if the spacing is much above 0.7.
problem: magnetosphere
grid: {i_size: 128, j_size: 128, k_size: 128} # from -44.8 to 44.8
time: {tend: 1500.0, dt_output: 250.0}
io: {save_dir: data/magnetosphere}
mhd:
  cfl_number: 0.3
  artificial_viscosity: {ep: 1.2, ca_fac: 0.8}
solar_wind:
  x_velocity_field: 0.05
  z_magnetic_field: -1.5e-4 # southward, so it reconnects with the dipole
