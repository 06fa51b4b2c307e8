data "holdfast_subnet" "app" {
  filter = { cidr = "10.0.0.0/24", tags = ["team=net"] }
}
