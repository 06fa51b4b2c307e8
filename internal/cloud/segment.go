package cloud

// KindSegment is the kind of a [Segment].
const KindSegment Kind = "network_segment"

// Segment is one layer 2 stretch of a network.
type Segment struct {
	Meta
	NetworkID       string
	NetworkType     string
	PhysicalNetwork Opt[string]
	SegmentationID  Opt[int64]
	// Implicit is set on the one that Neutron made with the network.
	Implicit bool
}

// Kind implements [Object].
func (Segment) Kind() Kind { return KindSegment }

// Extension implements [Object].
func (Segment) Extension() Extension { return "segment" }

// ListedAtOnce implements [Object].
func (Segment) ListedAtOnce() bool { return true }

// Parent implements [Object].
func (s Segment) Parent() Ref { return Ref{KindNetwork, s.NetworkID} }
