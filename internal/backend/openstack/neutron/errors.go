package neutron

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"terraform-provider-holdfast/internal/backend/openstack/rest"
	"terraform-provider-holdfast/internal/backend/transport"
	"terraform-provider-holdfast/internal/cloud"
)

var (
	unrecognized = regexp.MustCompile(`Unrecognized attribute\(s\) '([^']+)'`)
	policyRule   = regexp.MustCompile(`rule:\w+:([\w:]+)`)
	// Some clouds answer 400 for what Neutron calls a conflict.
	inUseText = regexp.MustCompile(`(?i)have an IP allocation|still in use`)
	takenText = regexp.MustCompile(`overlaps with|already has a port on subnet|port collision|port forwarding entry with`)
	uuidText  = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
)

// exhausted are Neutron's ways to say that it has run out of something. Most come as 500 or 503, like an outage.
var exhausted = []string{
	"NoNetworkAvailable", "NoNetworkFoundInMaximumAllowedAttempts", "NetworkMacAddressGenerationFailure",
	"SubnetAllocationError", "IpAddressGenerationFailure", "ExternalIpAddressExhausted",
}

// duplicates are the refusals of an object whose natural key another has.
var duplicates = []string{"SecurityGroupRuleExists", "DuplicateRbacPolicy", "QoSRulesConflict", "VlanIdInUse", "FlatNetworkInUse", "TunnelIdInUse"}

// taken are the refusals of an address or port that another object holds.
var taken = []string{"IpAddressAlreadyAllocated", "FloatingIPPortAlreadyAssociated", "AddressScopePrefixConflict"}

// hiddenByPolicy are the collections in which Neutron denies an object that is not ours as it would a wrong path.
var hiddenByPolicy = []string{"security-group-rules", "segments"}

// classify turns a refusal into evidence. Only Neutron's own typed errors mean anything.
func classify(r rest.Request, a rest.Answer) *cloud.Error {
	var body struct {
		NeutronError, NotImplementedError struct{ Type, Message string }
	}
	err := json.Unmarshal(a.Body, &body)
	typed := cmp.Or(body.NeutronError, body.NotImplementedError)
	kind, message, write := typed.Type, typed.Message, r.Method != http.MethodGet
	if err != nil || kind == "" {
		return a.Unusable()
	}
	fail := func(class cloud.Class, cause string) *cloud.Error {
		return cloud.Fail(class, cause, "Neutron answered %d %s to %s: %s%s",
			a.Status, kind, a.Request, message, transport.RequestNote(a.Reply)).WithOutcome(cloud.NotSent)
	}
	switch {
	case write && a.Status == http.StatusNotFound && isAboutAnother(r, message):
		return fail(cloud.NoAnswer, "it tripped over another object that was just deleted").WithOutcome(cloud.Ended)
	case a.Status == http.StatusNotFound && slices.Contains(r.Missing, kind):
		return fail(cloud.NotFound, "Neutron does not find it")
	case kind == "HTTPNotFound" && len(r.Path) > 1 && slices.Contains(hiddenByPolicy, r.Path[0]):
		return fail(cloud.NoAnswer, "it does not know the path").Adding("It answers the same for an object that this project may not see, such as another project's.")
	case kind == "HTTPNotFound":
		return fail(cloud.NoAnswer, "it does not know the path").For(cloud.ReasonUnknownPath)
	case a.Status == http.StatusForbidden:
		return forbidden(fail(cloud.Denied, "the cloud's policy forbids it"), message)
	case write && slices.Contains(exhausted, kind):
		return fail(cloud.Invalid, "no segment or address is free").For(cloud.ReasonExhausted).Adding("Free one, ask for a smaller range, or turn to the cloud's operator.")
	case write && (a.Status == http.StatusNotImplemented || kind == "VlanTransparencyDriverError"):
		return fail(cloud.Unsupported, "this cloud's Neutron cannot do that").Adding("Leave out what its message names.")
	case a.Status == http.StatusInternalServerError:
		return crashed(r, fail(cloud.NoAnswer, "it answers 500 Internal Server Error"))
	case a.Status > http.StatusInternalServerError, a.Status == http.StatusUnauthorized, a.Status == http.StatusTooManyRequests,
		!write && a.Status != http.StatusBadRequest:
		return a.Unusable()
	case kind == "RevisionNumberConstraintFailed":
		return fail(cloud.NotReady, "another writer keeps changing it")
	case kind == "ExternalGatewayForFloatingIPNotFound", strings.Contains(message, "is not reachable from subnet"):
		return fail(cloud.NotReady, "the port's subnet has no way to the external network").
			Adding("It needs a holdfast_router_interface to a router whose external_network is this one. " + interfaceIsLate)
	case kind == "InvalidRoutes" && strings.Contains(message, "not connected"):
		return fail(cloud.NotReady, "the router cannot reach the next hop").About("next_hop").
			Adding("The next hop must lie in a subnet that a holdfast_router_interface attaches to this router. " + interfaceIsLate)
	case strings.Contains(message, "has multiple fixed IPv4 addresses"):
		return fail(cloud.Invalid, "the port has several IPv4 addresses").For(cloud.ReasonSeveralAddresses).Adding("Choose one with fixed_ip.")
	case kind == "OverQuota":
		return fail(cloud.Invalid, "the project is over its quota").Adding("Delete what is unused, or ask for a higher quota.")
	case slices.Contains(duplicates, kind):
		return fail(cloud.Exists, "it exists already").For(cloud.ReasonTaken)
	case kind == "SecurityGroupDefaultAlreadyExists":
		return fail(cloud.Exists, "every project has a group of that name").About("name").Adding("Import it as %s/default, or choose another name.", a.Region)
	case kind == "SecurityGroupCannotRemoveDefault":
		return fail(cloud.Invalid, "it is the project's default group").Adding("Leave it in the cloud: take it out of the state with a `removed` block or `state rm`.")
	case kind == "IpAddressAlreadyAllocated" && slices.Contains(r.Path, "add_router_interface"):
		return fail(cloud.Invalid, "the subnet's gateway address is taken").For(cloud.ReasonTaken).About("subnet_id").
			Adding("Another router or port has it. Detach that one, or attach a port with another address through port_id.")
	case kind == "GatewayIpInUse": // no race: the interface depends on the subnet
		return fail(cloud.Invalid, "a router holds the gateway address").About("gateway_ip").Adding("Detach the subnet from the router first.")
	case strings.Contains(kind, "InUse"), inUseText.MatchString(message), kind == "SubnetPoolDeleteError",
		kind == "FloatingIPPortAlreadyAssociated" && r.Method == http.MethodPut: // the port's last address may be on its way out
		return fail(cloud.InUse, "it is in use")
	case a.Status == http.StatusNotFound:
		return missingTarget(fail(cloud.NotFound, ""), a.Region)
	}
	if match := unrecognized.FindStringSubmatch(message); match != nil {
		name, _, _ := strings.Cut(match[1], ",")
		if attribute := wireAttributes[name]; attribute.extension != "" {
			return lacksExtension(attribute.extension, attribute.argument)
		}
	}
	rejection := fail(cloud.Invalid, "Neutron rejected the request").Adding("Change what its message names, then run this again.")
	if slices.Contains(taken, kind) || takenText.MatchString(message) {
		return rejection.For(cloud.ReasonTaken)
	}
	return rejection
}

// textOf is the request's path and body.
func textOf(r rest.Request) string {
	body, _ := json.Marshal(r.Body) // plain data
	return strings.Join(r.Path, "/") + string(body)
}

// isAboutAnother recognises the denial of an object that the request does not name. OVN, for one, goes through
// a network's other subnets when it writes one.
func isAboutAnother(r rest.Request, message string) bool {
	denied, request := uuidText.FindAllString(message, -1), strings.ToLower(textOf(r))
	return len(denied) > 0 && !slices.ContainsFunc(denied, func(id string) bool { return strings.Contains(request, id) })
}

// crashed names the one cause of a 500 that shows in the request: most databases take three bytes a character.
func crashed(r rest.Request, failure *cloud.Error) *cloud.Error {
	if strings.ContainsFunc(textOf(r), func(letter rune) bool { return utf8.RuneLen(letter) == utf8.UTFMax }) {
		failure = failure.Adding("The request has an emoji or another four-byte character, which many clouds cannot store. Take it out of the name, description or tag.")
	}
	return failure.WithOutcome(cloud.Crashed)
}

// missingTarget keeps the denial of what a write refers to from passing for that of the object itself.
func missingTarget(denial error, region string) *cloud.Error {
	return cloud.Fail(cloud.Invalid, "Neutron does not find something that this refers to", "%s", cloud.Evidence(denial).Detail).
		For(cloud.ReasonMissingTarget).WithOutcome(cloud.NotSent).Adding("Check that it exists in region %s, and that this project can see it.", region)
}

// interfaceIsLate is advice for resources that wait: they can take all of the CLI's slots, so that the interface never starts.
const interfaceIsLate = "If this apply creates that interface, apply again, and name it in depends_on."
