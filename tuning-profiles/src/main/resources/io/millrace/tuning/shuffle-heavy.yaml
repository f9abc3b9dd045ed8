description: Large containers and a compressed shuffle, for jobs that send most of their input to the reducers.
extends: auto
memory:      { map: 2g, reduce: 4g }
spill:       { merge-factor: 100 }
compression: { shuffle: lz4 }
# Reducers this large should not idle in containers that maps could use.
reduce:      { parallel-fetches: 20, keep-in-memory: 0.7, slow-start: 0.8 }
