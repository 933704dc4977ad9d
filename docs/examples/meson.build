subdir('rpc')
