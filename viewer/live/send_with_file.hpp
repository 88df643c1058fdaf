#pragma once

#include <sys/socket.h>

#include <array>
#include <cstring>

namespace voxloupe {

/// As send(2), but passes a file descriptor with the bytes unless it is -1, and raises no SIGPIPE.
inline ssize_t send_with_file(int socket, const void* bytes, std::size_t length, int file, int flags = 0) {
  iovec part{const_cast<void*>(bytes), length};
  msghdr message{.msg_iov = &part, .msg_iovlen = 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof file)> control{};
  if (file >= 0) {
    message.msg_control = control.data();
    message.msg_controllen = control.size();
    cmsghdr* rights = CMSG_FIRSTHDR(&message);
    *rights = {CMSG_LEN(sizeof file), SOL_SOCKET, SCM_RIGHTS};
    std::memcpy(CMSG_DATA(rights), &file, sizeof file);
  }
  return sendmsg(socket, &message, MSG_NOSIGNAL | flags);
}

}  // namespace voxloupe
