package cloud

// SignIn describes credentials, and holds no secret.
type SignIn struct {
	// Source is where they were found.
	Source string `json:"source"`
	Method string `json:"method"`
	// User is empty if the method names none.
	User string `json:"user,omitempty"`
	URL  string `json:"url"`
}

// SignedIn is a back end that has credentials.
type SignedIn interface {
	SignIn() SignIn
}

// Services are all that Holdfast can ask.
var Services = []Service{ServiceNetwork, ServiceCompute, ServiceVolume, ServiceImage, ServiceLoadBalancer, ServiceDNS, ServiceKubernetes}

// ArgumentsByExtension is a service some of whose arguments need an extension.
type ArgumentsByExtension interface {
	ArgumentsByExtension() map[Extension][]string
}
