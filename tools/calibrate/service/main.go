// Service is three programs that spend different shares of their time on JSON. Calibrate profiles each,
// has serbench predict what a swap saves, and then applies the patch and measures that.
//
//	service convert|index|serve FILE [PROFILE]
package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime/pprof"
	"slices"
	"strings"
	"time"
)

// An Order is what the programs read.
type Order struct {
	ID       int64     `json:"id"`
	Customer string    `json:"customer"`
	Note     string    `json:"note,omitempty"`
	Placed   time.Time `json:"placed"`
	Lines    []Line    `json:"lines"`
}

// A Line is one item of an order.
type Line struct {
	SKU      string   `json:"sku"`
	Quantity int      `json:"quantity"`
	Cents    int64    `json:"cents"`
	Tags     []string `json:"tags"`
}

func main() {
	file, err := os.ReadFile(os.Args[2])
	check(err)
	if len(os.Args) > 3 {
		profile, err := os.Create(os.Args[3])
		check(err)
		check(pprof.StartCPUProfile(profile))
		defer pprof.StopCPUProfile()
	}
	map[string]func([][]byte){"convert": convert, "index": index, "serve": serve}[os.Args[1]](slices.Collect(bytes.Lines(file)))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// convert does little but decode and encode.
func convert(lines [][]byte) {
	for range 400 {
		for _, line := range lines {
			var o Order
			check(json.Unmarshal(line, &o))
			o.Customer = strings.ToUpper(o.Customer)
			out, err := json.Marshal(&o)
			check(err)
			sha256.Sum256(out)
		}
	}
}

// index spends most of its time on a search index of the orders.
func index(lines [][]byte) {
	for range 100 {
		postings := map[string][]int64{}
		for _, line := range lines {
			var o Order
			check(json.Unmarshal(line, &o))
			for _, l := range o.Lines {
				text := strings.ToLower(fmt.Sprint(o.Customer, " ", l.SKU, " ", l.Tags, " ", o.Note))
				for i := range len(text) - 3 {
					postings[text[i:i+3]] = append(postings[text[i:i+3]], o.ID)
				}
			}
		}
		for _, ids := range postings {
			slices.Sort(ids)
		}
	}
}

// serve answers on the loopback interface until its input ends.
func serve([][]byte) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var o Order
		if err := json.NewDecoder(r.Body).Decode(&o); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		o.Note = "accepted"
		w.Header().Set("Content-Type", "application/json")
		check(json.NewEncoder(w).Encode(&o))
	}))
	defer server.Close()
	fmt.Println(server.URL)
	_, _ = io.Copy(io.Discard, os.Stdin)
}
