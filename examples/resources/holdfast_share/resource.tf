resource "holdfast_share" "offices" {
  object_type       = "address_group"
  object_id         = holdfast_address_group.offices.id
  target_project_id = "0123456789abcdef0123456789abcdef"
}
