// The handshake, and the loop that answers runs.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"runtime/debug"

	"google.golang.org/grpc"
	pb "holm/v1"
)

type system struct {
	function    func(*run)
	declaration *pb.System
}

func main() {
	log.SetFlags(0)
	if err := serve(); err != nil && err != io.EOF {
		log.Fatal(err)
	}
}

func serve() error {
	connection, err := grpc.Dial("unix://"+os.Getenv("HOLM_SOCKET"), grpc.WithInsecure(),
		grpc.WithAuthority("localhost"), grpc.WithNoProxy(),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)))
	if err != nil {
		return err
	}
	stream, err := pb.NewPluginsClient(connection).Attach(context.Background())
	if err != nil {
		return err
	}
	game, err := handshake(stream)
	if err != nil {
		return err
	}
	for {
		message, err := stream.Recv()
		if err != nil {
			return nil // However the stream ends, the kernel reports why.
		}
		if err := stream.Send(game.answer(message.GetRun())); err != nil {
			return err
		}
	}
}

func handshake(stream pb.Plugins_AttachClient) (*world, error) {
	hello := &pb.Hello{
		Versions: []uint32{1}, Token: os.Getenv("HOLM_TOKEN"), Pid: uint32(os.Getpid()),
		Language: "Go", Types: types,
	}
	if err := stream.Send(&pb.FromPlugin{Message: &pb.FromPlugin_Hello{Hello: hello}}); err != nil {
		return nil, err
	}
	message, err := stream.Recv()
	if err != nil {
		return nil, err
	}
	game := &world{ids: map[string]uint32{}, segments: map[uint32][]byte{}}
	for id, t := range message.GetWelcome().GetCatalogue() {
		game.ids[t.Name] = uint32(id)
	}
	declare := &pb.Declare{}
	for _, s := range systems {
		declare.Systems = append(declare.Systems, s.declaration)
	}
	return game, stream.Send(&pb.FromPlugin{Message: &pb.FromPlugin_Declare{Declare: declare}})
}

func (w *world) answer(request *pb.Run) (reply *pb.FromPlugin) {
	defer func() {
		if cause := recover(); cause != nil {
			failed := &pb.Failed{Reason: fmt.Sprintf("%v\n%s", cause, debug.Stack())}
			reply = &pb.FromPlugin{Message: &pb.FromPlugin_Failed{Failed: failed}}
		}
	}()
	w.mapSegments(request.Segments)
	r := &run{Run: request, world: w}
	systems[request.System].function(r)

	done := &pb.Done{Id: request.Id, CommandsSize: uint64(len(r.commands))}
	done.CommandsOffset = r.put(r.commands)
	return &pb.FromPlugin{Message: &pb.FromPlugin_Done{Done: done}}
}
