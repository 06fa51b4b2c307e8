resource "holdfast_network_share" "app" {
  network_id        = holdfast_network.app.id
  target_project_id = "0123456789abcdef0123456789abcdef"
}
