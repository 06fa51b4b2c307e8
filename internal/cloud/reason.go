package cloud

// Reason is a cause that code acts on. [Error.Cause] is for people, and is never compared.
type Reason int

const (
	// ReasonOther is the zero value.
	ReasonOther Reason = iota
	// ReasonNoLandmark means that the service denies the object and its landmarks alike.
	ReasonNoLandmark
	// ReasonContradiction means that the service has both denied and shown one object.
	ReasonContradiction
	// ReasonOlderRevision means that the answer is from before a write that we know of.
	ReasonOlderRevision
	// ReasonForeignOwner means that the service hides an object that another project owns.
	ReasonForeignOwner
	// ReasonNotInCatalog means that Keystone lists no such service in the region.
	ReasonNotInCatalog
	// ReasonMissingExtension means that the service's own list lacks an extension.
	ReasonMissingExtension
	// ReasonUnknownPath means that the service itself says that it has no such call.
	ReasonUnknownPath
	// ReasonMissingFeature means that OVHcloud does not offer something in the region.
	ReasonMissingFeature
	// ReasonMissingTarget means that a write refers to an object that the service does not find.
	ReasonMissingTarget
	// ReasonTaken means that another object has the address, range or key that a write asks for.
	ReasonTaken
	// ReasonSeveralAddresses means that a floating IP's port has several fixed IPs, and the write names none.
	ReasonSeveralAddresses
	// ReasonExhausted means that no address or segment is free.
	ReasonExhausted
	// ReasonCascade means that the cloud would delete or strand other objects along with this write.
	ReasonCascade
	// ReasonUnknownProject means that OVHcloud does not know the project.
	ReasonUnknownProject
	// ReasonUntrusted means that the server's certificate could not be verified.
	ReasonUntrusted
	// ReasonClientCertificate means that the server wants a certificate of the client, or another one.
	ReasonClientCertificate
	// ReasonTooLarge means that the answer is over the size limit.
	ReasonTooLarge
	// ReasonRestored means that the service's database may be an old copy, so that its denials prove nothing.
	ReasonRestored
	// ReasonUnreadable means that the service answers, and that these credentials or an official provider cannot use the answer.
	ReasonUnreadable
)

// For gives the error a reason.
func (e *Error) For(reason Reason) *Error {
	changed := *e
	changed.Reason = reason
	return &changed
}

// HasReason reports whether err is evidence with the reason.
func HasReason(err error, reason Reason) bool { return err != nil && Evidence(err).Reason == reason }
