# Flat space in coordinates that carry a plane wave. After each unit of time the exact solution is the initial state.
# For a diagonal wave add grid.j_size=100 'gauge_wave.periods=[1,1,0]'.
problem: gauge_wave
gauge_wave: {amplitude: 0.01}
grid: {i_size: 100}
time: {tend: 10, dt_output: 1}
io: {save_dir: data/gauge_wave}
