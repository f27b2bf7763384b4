#ifndef H2T_RELEASE_H
#define H2T_RELEASE_H

#define H2T_VERSION "0.1.0"

#endif
