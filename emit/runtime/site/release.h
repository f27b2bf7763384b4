#ifndef H2T_RELEASE_H
#define H2T_RELEASE_H

#define H2T_VERSION "0.2.0"

#endif
