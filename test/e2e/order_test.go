package e2e

import (
	"testing"

	. "terraform-provider-holdfast/internal/testing/testbed"
)

// The order of these calls is the CLI's own, so the in-process stories of the same changes are repeated here.
func TestChangesWhoseOrderTheCLIChooses(t *testing.T) {
	const association, first = "holdfast_floating_ip_association.r0", "lifecycle {; create_before_destroy = true; }"
	c := newCloud(t)
	unused := Resource("security_group", 1, first)
	w := c.Workspace(RoutedNetwork + "locals { ports = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12] }\n" + Resource("security_group", 0, "") + unused +
		Resource("security_group_rule", 0, `count = length(local.ports); security_group_id = holdfast_security_group.r0.id; direction = "ingress"; `+
			`protocol = "tcp"; port_range_min = local.ports[count.index]; port_range_max = local.ports[count.index]`) +
		Resource("port", 0, "count = 2; network_id = holdfast_subnet.s.network_id; security_group_ids = [holdfast_security_group.r1.id]") +
		Resource("floating_ip", 0, "") +
		Resource("floating_ip_association", 0, "floating_ip = holdfast_floating_ip.r0.id; port_id = holdfast_port.r0[0].id; "+first))
	w.Apply().OK()

	w.Edit("[1, ", "[99, 1, ", unused, "", "[holdfast_security_group.r1.id]", "[]", "r0[0]", "r0[1]").Apply("-replace=" + association).OK()
	w.Plan().Clean()
	Equal(t, "the bound port", c.Hand(GRA).Get("floatingips/"+w.IDs()[association]).Text("port_id"), w.IDs()["holdfast_port.r0[1]"])
	Equal(t, "rules", c.Hand(GRA).Census()["security-group-rules"], 13+2)
}
