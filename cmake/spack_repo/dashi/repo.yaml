repo:
  namespace: dashi
  api: v2.2
