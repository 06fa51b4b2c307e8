// Package workload writes the configurations that the benchmark times and the tests count requests for.
package workload

import (
	"fmt"
	"strings"
	"time"
)

// Latency is added to each request, as between a CI runner and a cloud.
const Latency = 50 * time.Millisecond

// OpenStack turns a configuration of networks and subnets into the same for the OpenStack provider.
var OpenStack = strings.NewReplacer("holdfast_network", "openstack_networking_network_v2", "holdfast_subnet", "openstack_networking_subnet_v2").Replace

// Pairs is networks with one subnet each.
func Pairs(networks int) string {
	return fmt.Sprintf(`
resource "holdfast_network" "n" {
  count = %d
  name  = "network-${count.index}"
}
resource "holdfast_subnet" "s" {
  count      = %[1]d
  name       = "subnet-${count.index}"
  network_id = holdfast_network.n[count.index].id
  cidr       = "10.0.0.0/24"
}
`, networks)
}

// Mixed is a multiple of 100 resources: of each hundred, 10 networks, 10 subnets, 30 ports, 2 routers,
// 4 security groups and 44 rules.
func Mixed(resources int) string {
	hundreds := resources / 100
	return Pairs(10*hundreds) + fmt.Sprintf(`
locals {
  networks = holdfast_subnet.s[*].network_id
  groups   = holdfast_security_group.g[*].id
}
resource "holdfast_port" "p" {
  count      = %d
  name       = "port-${count.index}"
  network_id = element(local.networks, count.index)
}
resource "holdfast_router" "r" {
  count = %d
  name  = "router-${count.index}"
}
resource "holdfast_security_group" "g" {
  count = %d
  name  = "group-${count.index}"
}
resource "holdfast_security_group_rule" "r" {
  count             = %d
  security_group_id = element(local.groups, count.index)
  direction         = "ingress"
  ethertype         = "IPv4"
  protocol          = "tcp"
  port_range_min    = 1000 + count.index
  port_range_max    = 1000 + count.index
}
`, 30*hundreds, 2*hundreds, 4*hundreds, 44*hundreds)
}
