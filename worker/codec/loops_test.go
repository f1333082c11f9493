package codec

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestShuffledIterationsTakeEveryValueOnceInANewOrder(t *testing.T) {
	values, encoded, order := InOrder(50)[0], make([][]byte, 50), Shuffled(50, rand.New(rand.NewPCG(1, 1)))
	var taken []int
	encode := EncodeLoop(func(v *int) ([]byte, error) { taken = append(taken, *v); return []byte{byte(*v)}, nil }, values, encoded, order)
	decode := DecodeLoop(func(data []byte, _ *int) error { taken = append(taken, int(data[0])); return nil }, encoded, order)
	for _, iterations := range []Loop{encode, encode, decode, decode} {
		if err := iterations(10); err != nil {
			t.Fatal(err)
		}
	}
	last := values
	for iteration := range slices.Chunk(taken, 50) {
		if !slices.Equal(slices.Sorted(slices.Values(iteration)), values) || slices.Equal(iteration, last) {
			t.Fatalf("%v follows %v", iteration, last)
		}
		last = iteration
	}
	if len(taken) != 40*50 {
		t.Errorf("%d calls in 40 iterations", len(taken))
	}
}
