check "regions" {
  data "holdfast_regions" "ours" {
    regions = ["GRA11", "SBG7"]
  }
  assert {
    condition     = length(data.holdfast_regions.ours.unhealthy) == 0
    error_message = "Unhealthy: ${join(", ", data.holdfast_regions.ours.unhealthy)}"
  }
}
