terraform {
  required_providers {
    holdfast = { source = "holdfast/holdfast" }
  }
}

# Optional: with only OS_*, OS_CLOUD or OVH_* in the environment, no block is needed.
provider "holdfast" {
  region       = "GRA11"
  default_tags = ["team=net"]
}
