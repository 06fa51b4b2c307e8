resource "holdfast_router_route" "app" {
  router_id   = holdfast_router.app.id
  destination = "192.168.0.0/16"
  next_hop    = "10.0.0.9"
}
