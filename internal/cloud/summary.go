package cloud

import "fmt"

// Summary is the server's status.
func (s Server) Summary() string { return s.Status }

// Summary is the load balancer's address and status.
func (l LoadBalancer) Summary() string { return l.Address + " " + l.Status }

// Summary is the volume's size and status.
func (v Volume) Summary() string { return fmt.Sprintf("%d GiB %s", v.SizeGiB, v.Status) }
