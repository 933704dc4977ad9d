# The gRPC example.
