# Two equal black holes fall together from rest along z, in an octant. The remnant rings as a Schwarzschild hole does.
# dashi-waves data/head_on -p psi4,ringdown -o ringdown.png fits its frequency and damping rate.
problem: punctures
punctures:
  - {mass: 0.5, position: [0, 0, 1]}
  - {mass: 0.5, position: [0, 0, -1]}
grid: {i_size: 24, j_size: 24, k_size: 24, x_min: 0, y_min: 0, z_min: 0, x_max: 80, y_max: 80, z_max: 80}
boundary: {x: [reflect, radiative], y: [reflect, radiative], z: [reflect, radiative]}
refinement:
  levels:
    - {half_width: 50}
    - {half_width: 30}
    - {half_width: 12.5}
    - {half_width: 6.25}
    - {half_width: [2.5, 2.5, 3.125]}
    - {half_width: [1.25, 1.25, 1.875]}
bssn: {order: 6, cfl_number: 0.45}
waves: {radii: [18, 25]}
constraints: {radius: 25}
time: {tend: 99}
io: {save_dir: data/head_on, history: {steps: 6}}
