data "holdfast_subnet_pool" "teams" {
  filter = { name = "teams" }
}
