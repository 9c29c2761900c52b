# One black hole with momentum P = 0.2 along x. Its ADM mass is about m + 5 P^2 / 8 m, and its speed tends to P / M_ADM.
problem: punctures
punctures:
  - {mass: 1, position: [-4, 0, 0], momentum: [0.2, 0, 0]}
grid: {i_size: 48, j_size: 24, k_size: 24, x_min: -64, y_min: 0, z_min: 0, x_max: 64, y_max: 64, z_max: 64}
boundary: {y: [reflect, radiative], z: [reflect, radiative]}
refinement:
  levels:
    - {half_width: 32}
    - {half_width: [16, 12, 12]}
    - {half_width: [12, 6, 6]}
    - {half_width: [8, 3, 3]}
    - {half_width: [6, 1.5, 1.5]}
# Damping would make the coordinates lag behind the hole for a long time.
bssn: {cfl_number: 0.45, eta: 0}
waves: {radii: [26]}
time: {tend: 42}
io: {save_dir: data/boosted, history: {steps: 2}}
