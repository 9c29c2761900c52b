# One black hole, in an octant. Its slice settles to the stationary 1+log trumpet.
problem: punctures
punctures:
  - {mass: 1, position: [0, 0, 0]}
grid: {i_size: 48, j_size: 48, k_size: 48, x_min: 0, y_min: 0, z_min: 0, x_max: 8, y_max: 8, z_max: 8}
boundary: {x: [reflect, radiative], y: [reflect, radiative], z: [reflect, radiative]}
time: {tend: 40, dt_output: 10}
io: {save_dir: data/puncture}
bssn: {cfl_number: 0.4, eta: 1}
