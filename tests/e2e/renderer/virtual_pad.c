// For LD_PRELOAD. While the file $VIRTUAL_PAD exists, SDL has a virtual gamepad. The file holds the
// number of the button that is down, and how far the left stick is pushed down.
#define _GNU_SOURCE
#include <SDL.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

// As SDL maps a Nintendo pad, whose button A is the one on the right.
static void map_like_nintendo(int device) {
  char guid[33];
  char mapping[256];
  SDL_JoystickGetGUIDString(SDL_JoystickGetDeviceGUID(device), guid, sizeof guid);
  memset(guid + 4, '0', 4);  // The checksum of its name, which mappings leave out.
  const char* form = "%s,Pad,%s,lefty:a1,hint:%sSDL_GAMECONTROLLER_USE_BUTTON_LABELS:=1,";
  snprintf(mapping, sizeof mapping, form, guid, "a:b1,b:b0", "");
  SDL_GameControllerAddMapping(mapping);
  snprintf(mapping, sizeof mapping, form, guid, "a:b0,b:b1", "!");
  SDL_GameControllerAddMapping(mapping);
}

int SDL_PollEvent(SDL_Event* event) {
  static SDL_Joystick* pad;
  static int device;
  FILE* file = fopen(SDL_getenv("VIRTUAL_PAD"), "r");
  if (file != NULL && pad == NULL) {
    device = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0);
    map_like_nintendo(device);
    pad = SDL_JoystickOpen(device);
  } else if (file == NULL && pad != NULL) {
    SDL_JoystickDetachVirtual(device);
    pad = NULL;
  }
  int button = 0;
  int stick = 0;
  const int is_open = pad != NULL && SDL_GameControllerFromInstanceID(SDL_JoystickInstanceID(pad));
  if (is_open && fscanf(file, "%d %d", &button, &stick) == 2) {
    for (int each = 0; each < 2; ++each) SDL_JoystickSetVirtualButton(pad, each, each == button);
    SDL_JoystickSetVirtualAxis(pad, 1, (Sint16)stick);
  }
  if (file != NULL) fclose(file);
  return ((int (*)(SDL_Event*))dlsym(RTLD_NEXT, "SDL_PollEvent"))(event);
}
