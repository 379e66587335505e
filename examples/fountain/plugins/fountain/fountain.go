// A fountain throws drops into the air, and a basin counts those that come down.
package main

import (
	"fmt"

	pb "holm/v1"
)

const gravity = 10

// Go lays these structs out as C does, so a slice of them can lie over a column.
type drop struct {
	height float32
	speed  float32
}

type basin struct {
	newest entity
	sign   handle
	drops  uint32
}

type splash struct {
	speed float32
}

var types = []*pb.Type{
	{
		Name: "fountain.Drop", Role: pb.Role_ROLE_COMPONENT,
		Shape: structOf(8, field("height", 0, pb.Kind_KIND_F32, 4), field("speed", 4, pb.Kind_KIND_F32, 4)),
		// What a scene gets for the fields that it leaves out.
		DefaultValue: &pb.Values{Data: bytesOf([]drop{{speed: 5}})},
	},
	{
		Name: "fountain.Basin", Role: pb.Role_ROLE_RESOURCE,
		Shape: structOf(24, field("newest", 0, pb.Kind_KIND_ENTITY, 8),
			field("sign", 8, pb.Kind_KIND_STRING, 8), field("drops", 16, pb.Kind_KIND_U32, 4)),
	},
	{
		Name: "fountain.Splash", Role: pb.Role_ROLE_EVENT,
		Shape: structOf(4, field("speed", 0, pb.Kind_KIND_F32, 4)),
	},
}

var writesBasin = []*pb.ResourceAccess{{Type: "fountain.Basin", Access: pb.Access_ACCESS_WRITE}}

var systems = []system{
	{spray, &pb.System{
		Name: "spray", Trigger: pb.Trigger_TRIGGER_FIXED, Stage: "input",
		Resources: writesBasin, Commands: true,
	}},
	{fall, &pb.System{
		Name: "fall", Trigger: pb.Trigger_TRIGGER_FIXED, Stage: "movement",
		Queries: []*pb.Query{{Terms: []*pb.Term{{Type: "fountain.Drop", Access: pb.Access_ACCESS_WRITE}}}},
		Sends:   []string{"fountain.Splash"}, Commands: true,
	}},
	{collect, &pb.System{
		Name: "collect", Trigger: pb.Trigger_TRIGGER_FIXED, EventOnly: true,
		Receives: []string{"fountain.Splash"}, Resources: writesBasin,
	}},
}

func spray(r *run) {
	speed := 4 + float32(2*r.unitFloat())
	view[basin](r, r.Resources[0])[0].newest = spawn(r, "fountain.Drop", drop{speed: speed})
}

func fall(r *run) {
	dt := float32(r.Dt)
	for _, chunk := range r.Queries[0].Chunks {
		entities, drops := entitiesOf(r, chunk), column[drop](r, chunk, 0, "fountain.Drop")
		for row := range drops {
			// A conversion keeps Go from fusing a product with a sum, which only some processors do.
			d := &drops[row]
			d.speed -= float32(gravity * dt)
			d.height += float32(d.speed * dt)
			if d.height < 0 {
				send(r, "fountain.Splash", splash{-d.speed})
				despawn(r, entities[row])
			}
		}
	}
}

func collect(r *run) {
	b := &view[basin](r, r.Resources[0])[0]
	for _, s := range view[splash](r, r.Receives[0]) {
		b.drops++
		if b.drops%100 == 0 {
			fmt.Printf("drop %d lands at %.1f m/s\n", b.drops, s.speed)
		}
	}
	b.sign = r.store(fmt.Sprintf("%d drops so far", b.drops))
}

func structOf(size uint32, fields ...*pb.Field) *pb.Shape {
	return &pb.Shape{Kind: pb.Kind_KIND_STRUCT, Size: size, Fields: fields}
}

func field(name string, offset uint32, kind pb.Kind, size uint32) *pb.Field {
	return &pb.Field{Name: name, Offset: offset, Shape: &pb.Shape{Kind: kind, Size: size}}
}
