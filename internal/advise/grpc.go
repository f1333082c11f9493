package advise

import (
	"serbench/internal/result"
	"serbench/worker/unit"
)

// A protobuf message that is sent on its own goes through gRPC, whose clients expect protobuf. So the
// advice keeps to what grpc-go can switch on without them.

func isGRPC(d *result.Document, a result.Advice) bool {
	return useOf(a).isCall && d.Codec(d.Baseline.Codec).GRPC
}

func (c Candidate) suitsGRPC() bool {
	return c.IsBaseline || c.Traits.GRPC && (c.Compression == unit.None || c.Compression == "gzip")
}

var notForGRPC = Objection{Says: "cannot be used in gRPC without changing the clients", Label: "not for gRPC"}

// grpcLines says how to switch a candidate on for every message of a service.
func (v decision) grpcLines(c Candidate) (all []Remark) {
	if !isGRPC(v.doc, v.Advice) || c.IsBaseline || !c.suitsGRPC() {
		return nil
	}
	if c.Codec.Library != "protobuf" {
		all = append(all, Remark{Text: "The export prints the few lines that switch it on for every message of a gRPC service. They end in: " +
			"func init() { encoding.RegisterCodec(" + v.Use + "codec.GRPC) }"})
	}
	if c.ID().Compressed() {
		all = append(all, Remark{Text: `To compress, import google.golang.org/grpc/encoding/gzip on both sides, and dial with ` +
			`grpc.WithDefaultCallOptions(grpc.UseCompressor("gzip")). That uses the standard library's gzip, and not the one that was measured.`})
	}
	return all
}
