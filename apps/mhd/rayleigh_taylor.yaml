# Heavy gas sinks into light gas. Periodic in x, with reflecting walls in y.
problem: rayleigh_taylor
grid: {i_size: 96, j_size: 288, x_min: -0.25, x_max: 0.25, y_min: -0.75, y_max: 0.75}
time: {tend: 12.0, dt_output: 0.5}
io: {save_dir: data/rayleigh_taylor}
mhd:
  artificial_viscosity: {ep: 2.0, fh: 2.0, cs_fac: 0.5} # the flow is far slower than sound
rayleigh_taylor:
  g_grav: 0.1
  v_amp: 1.0e-2 # the noise that starts it
