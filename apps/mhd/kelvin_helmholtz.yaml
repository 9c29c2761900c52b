# A shear layer at y = 0 rolls up. Periodic in x, with reflecting walls in y.
problem: kelvin_helmholtz
grid: {i_size: 256, j_size: 256, x_min: -0.5, x_max: 0.5, y_min: -0.5, y_max: 0.5}
time: {tend: 2.0, dt_output: 0.1}
io: {save_dir: data/kelvin_helmholtz}
mhd:
  artificial_viscosity: {ep: 2.0, fh: 2.0} # little diffusion, so that the sharp layer survives
kelvin_helmholtz:
  v_amp: 1.0e-2 # the noise that starts it
  seed: 1
