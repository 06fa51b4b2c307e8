resource "holdfast_existing_subnet_pool" "teams" {
  filter = { name = "teams" }
}
