folder(base fmt::fmt Boost::headers OpenSSL::Crypto yaml-cpp)
folder(net base OpenSSL::SSL hiredis)
folder(kube net)
