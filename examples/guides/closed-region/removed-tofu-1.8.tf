removed {
  from = holdfast_network.closed
}
