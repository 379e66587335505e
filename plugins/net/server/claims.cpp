#include "claims.hpp"

#include <algorithm>
#include <cstdio>
#include <holm/holm.hpp>
#include <holm/suggestion.hpp>
#include <vector>

namespace {

void release(const Release& request, holm::Context& ctx, holm::Resource<NetGuests> guest_list,
             holm::Commands& commands) {
  std::vector<Guest> guests = guest_list->guests.to_vector();
  const auto guest = std::ranges::find(guests, request.name, &Guest::name);
  if (guest == guests.end()) {
    std::vector<std::string> names;
    names.reserve(guests.size());
    for (const Guest& each : guests) names.push_back(each.name.str());
    const std::string hint = holm::suggestion(request.name, names);
    ctx.refuse("no character is called \"" + request.name.str() + '"' +
               (hint.empty() ? "; `holm query net.NetGuests` lists them" : hint));
  }
  // Whoever plays it now would claim it again at once.
  if (guest->visit != 0) guest->refusal = "the host has released " + request.name.str();
  guest_list->guests = guests;
  if (ctx.alive(guest->character)) commands.remove<NetClaim>(guest->character);
  std::printf("%s goes to the next client that joins by that name\n", request.name.str().c_str());
}

}  // namespace

void declare_claims(holm::Plugin& plugin, const std::function<void(Owners)>& on_update) {
  plugin.manual<holm::Call<"release", Release>>(release);
  plugin.system("claim", {.tick = holm::Frame(), .stage = "net", .before = {"flush"}},
                [on_update](holm::Context& ctx, holm::Resource<const NetGuests> guest_list,
                            holm::Resource<const NetCredentials> credentials,
                            holm::Query<const NetClaim> claims, holm::Commands& commands) {
                  Owners owners;
                  for (const Guest& guest : guest_list->guests) {
                    if (const NetClaim* claim = claims.get(guest.character)) {
                      owners[guest.name.str()] = claim->owner.str();
                      continue;
                    }
                    const holm::String owner = owner_of_visit(*credentials, guest.visit);
                    if (owner.empty() || !guest.refusal.empty() || !ctx.alive(guest.character))
                      continue;
                    commands.add(guest.character, NetClaim{owner});
                    owners[guest.name.str()] = owner.str();
                  }
                  on_update(std::move(owners));
                });
}

holm::String owner_of_visit(const NetCredentials& credentials, std::uint64_t visit) {
  const auto found = std::ranges::find(credentials.visits, visit, &Credential::visit);
  return found != credentials.visits.end() ? found->owner : holm::String();
}

std::string claimed_name_error(std::string_view name) {
  return std::string(name) +
         " belongs to another player; choose another --name, or ask the host to release it";
}
