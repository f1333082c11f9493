package export

import (
	"fmt"

	"serbench/worker/unit"
)

// servesGRPC reports whether the package has a codec for grpc-go.
func (d *draft) servesGRPC() bool {
	return d.Entry.IsForGRPC() && d.Compression == unit.None && d.signature.isZero() && !d.isOld
}

// grpcLines returns the code that switches that codec on.
func grpcLines(importPath string) string {
	return fmt.Sprintf(`
To use it for every message of a gRPC server or client, add this to the program:

import (
	"google.golang.org/grpc/encoding"
	_ "google.golang.org/grpc/encoding/proto" // so that the default codec is registered first

	%q
)

func init() { encoding.RegisterCodec(%s.GRPC) }
`, importPath, packageName(importPath))
}
