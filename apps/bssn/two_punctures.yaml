# Two black holes that start at rest (Brill-Lindquist data) and fall together along z.
problem: punctures
punctures:
  - {mass: 0.5, position: [0, 0, 0.5]}
  - {mass: 0.5, position: [0, 0, -0.5]}
grid: {i_size: 96, j_size: 96, k_size: 96, x_min: -6, y_min: -6, z_min: -6, x_max: 6, y_max: 6, z_max: 6}
time: {tend: 10, dt_output: 5}
io: {save_dir: data/two_punctures}
