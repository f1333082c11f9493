package codec

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestShuffledLapsTakeEveryValueOnceInANewOrder(t *testing.T) {
	values, encoded, order := InOrder(50)[0], make([][]byte, 50), Shuffled(50, rand.New(rand.NewPCG(1, 1)))
	var taken []int
	encode := EncodeLaps(func(v *int) ([]byte, error) { taken = append(taken, *v); return []byte{byte(*v)}, nil }, values, encoded, order)
	decode := DecodeLaps(func(data []byte, _ *int) error { taken = append(taken, int(data[0])); return nil }, encoded, order)
	for _, laps := range []Laps{encode, encode, decode, decode} {
		if err := laps(10); err != nil {
			t.Fatal(err)
		}
	}
	last := values
	for lap := range slices.Chunk(taken, 50) {
		if !slices.Equal(slices.Sorted(slices.Values(lap)), values) || slices.Equal(lap, last) {
			t.Fatalf("%v follows %v", lap, last)
		}
		last = lap
	}
	if len(taken) != 40*50 {
		t.Errorf("%d calls in 40 laps", len(taken))
	}
}
