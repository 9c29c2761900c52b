# QC-0: two equal black holes without spin, on their last orbit. They merge and ring down.
# dashi-waves data/qc0 -o waveform.png reports the radiation and the remnant, and draws the orbits and the waveform.
problem: punctures
punctures:
  - {mass: 0.453, position: [1.168642873, 0, 0], momentum: [0, 0.3331917498, 0]}
  - {mass: 0.453, position: [-1.168642873, 0, 0], momentum: [0, -0.3331917498, 0]}
# The finest spacing is 0.05. With 40, 40 and 20 cells it is 0.075, and the run about four times as quick.
grid: {i_size: 60, j_size: 60, k_size: 30, x_min: -96, y_min: -96, z_min: 0, x_max: 96, y_max: 96, z_max: 96}
boundary: {z: [reflect, radiative]}
refinement:
  levels:
    - {half_width: 48}
    - {half_width: 33.6}
    - {half_width: 12}
    - {half_width: 6}
    - {half_width: [3, 3, 1.8]}
    - {half_width: [1.8, 1.8, 0.9]}
bssn: {order: 6, cfl_number: 0.45}
waves: {radii: [20, 28]}
constraints: {radius: 28}
time: {tend: 108}
io: {save_dir: data/qc0, history: {steps: 6}}
