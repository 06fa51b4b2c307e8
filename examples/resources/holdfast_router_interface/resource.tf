resource "holdfast_router_interface" "app" {
  router_id = holdfast_router.app.id
  subnet_id = holdfast_subnet.app.id
}
