removed {
  from = holdfast_network.closed

  lifecycle {
    destroy = false
  }
}
